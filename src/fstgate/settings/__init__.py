"""What each setting is, and where its value comes from."""
