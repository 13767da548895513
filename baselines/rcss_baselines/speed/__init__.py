"""What `rcss speed` measures."""
