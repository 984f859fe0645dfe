"""What runs and what is installed: processes and desktop entries."""
