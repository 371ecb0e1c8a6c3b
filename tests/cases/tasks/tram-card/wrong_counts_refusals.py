# A refused ride counts towards the cheap fare.
class TramCard:
    def __init__(self, money):
        self.money = money
        self.rides = 0
    def get_balance(self):
        return self.money
    def top_up(self, amount):
        if self.money + amount <= 50:
            self.money += amount
            return True
        return False
    def ride(self, zones):
        self.rides += 1
        price = 1 if self.rides > 2 else 2 + zones
        if price <= self.money:
            self.money -= price
            return True
        return False
