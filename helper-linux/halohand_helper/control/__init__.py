"""What keeps the person in charge. The lock, the fence and the gestures make no system call: see test/vectors."""
