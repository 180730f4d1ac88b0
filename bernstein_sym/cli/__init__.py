"""The `bernstein-sym` command: reads arguments, calls the library, prints."""
