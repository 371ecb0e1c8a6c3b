class TramCard:
    LIMIT = 50

    def __init__(self, opening):
        self.__money = opening
        self.__paid = []

    def get_balance(self):
        return self.__money - sum(self.__paid)

    def top_up(self, amount):
        fits = self.get_balance() + amount <= TramCard.LIMIT
        if fits:
            self.__money += amount
        return fits

    def ride(self, zones):
        cost = zones + 2 if len(self.__paid) < 2 else 1
        if self.get_balance() >= cost:
            self.__paid.append(cost)
            return True
        return False
