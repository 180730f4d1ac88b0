"""Methods that end in enclosures on boxes."""
