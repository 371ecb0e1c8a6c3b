# Refuses a top-up to exactly 50.
class TramCard:
    def __init__(self, money):
        self.money = money
        self.rides = 0
    def get_balance(self):
        return self.money
    def top_up(self, amount):
        if self.money + amount < 50:
            self.money += amount
            return True
        return False
    def ride(self, zones):
        price = 1 if self.rides >= 2 else 2 + zones
        if price <= self.money:
            self.money -= price
            self.rides += 1
            return True
        return False
