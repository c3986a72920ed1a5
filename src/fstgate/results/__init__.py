"""What each string says now, and whether it may be released: one function of the facts."""
