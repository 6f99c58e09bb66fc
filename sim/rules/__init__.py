"""Rule sets: settings and tables, read, checked and labelled with their sources."""
