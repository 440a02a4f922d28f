"""What the ops of each dialect know about the quantities that they define."""
