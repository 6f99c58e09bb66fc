"""Games are played in other processes, so that the page stays quick and any work can be ended."""
