"""What each paper did, shortcuts included, and the tables it printed."""
