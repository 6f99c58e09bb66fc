"""The Rules screen: the designer's files, the edits on top of them, and the win rates before and after."""
