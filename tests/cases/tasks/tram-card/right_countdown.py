class TramCard():
    def __init__(self, b):
        self.b = b
        self.full_fares = 2
    def get_balance(self):
        return self.b
    def top_up(self, a):
        if a > 50 - self.b:
            return False
        else:
            self.b += a
            return True
    def ride(self, z):
        if self.full_fares > 0:
            f = 2 + z
        else:
            f = 1
        if self.b - f < 0:
            return False
        self.b -= f
        self.full_fares -= 1
        return True

mine = TramCard(10)
print(mine.ride(3), mine.get_balance())
