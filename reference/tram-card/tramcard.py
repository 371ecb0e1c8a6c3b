class TramCard:
    def __init__(self, balance):
        self.balance = balance
        self.journeys = 0

    def get_balance(self):
        return self.balance

    def top_up(self, amount):
        if self.balance + amount > 50:
            return False
        self.balance = self.balance + amount
        return True

    def ride(self, zones):
        fare = 2 + zones
        if self.journeys >= 2:
            fare = 1
        if fare > self.balance:
            return False
        self.balance = self.balance - fare
        self.journeys = self.journeys + 1
        return True
