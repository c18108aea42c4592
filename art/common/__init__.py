"""What the generators share: file writers, geometry and noise."""
