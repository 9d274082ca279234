"""What graph mode shares."""
