"""The models of each dialect's ops. See `interface.Bufferizable`."""
