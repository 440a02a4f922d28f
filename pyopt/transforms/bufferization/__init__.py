"""One-Shot Bufferize, buffer hoisting and ownership-based buffer deallocation."""
