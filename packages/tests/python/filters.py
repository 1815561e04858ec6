class Sound:
    def __init__(self, capacity):
        self.capacity, self.keys = capacity, set()

    def add(self, key):
        self.keys.add(key)

    def __contains__(self, key):
        return key in self.keys


class Broken(Sound):
    """It takes the empty key for no key."""

    def __contains__(self, key):
        return bool(key) and key in self.keys
