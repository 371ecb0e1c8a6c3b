# Health can go above 20.
ROAR = "The troll roars"


class Fighter:
    def __init__(self, name, health, strength):
        self.name = name
        self.health = health
        self.strength = strength

    def is_standing(self):
        return self.health > 0

    def take_hit(self, damage):
        self.health = max(self.health - damage, 0)

    def report(self):
        print(self.name, "has health", self.health)


class Knight(Fighter):
    def __init__(self):
        super().__init__("Knight", 20, 4)
        self.potions = 2

    def drink(self):
        if self.potions >= 1:
            self.health += 5
            self.potions -= 1
        else:
            print("no potions left")


class Troll(Fighter):
    def __init__(self):
        super().__init__("Troll", 18, 3)

    def take_hit(self, damage):
        self.health -= damage - 1
        if self.health <= 0:
            self.health = 0
        elif self.health < 10:
            self.strength += 1
            print("The troll roars!")


def play():
    knight = Knight()
    troll = Troll()
    while knight.is_standing() and troll.is_standing():
        move = input("Strike, charge, drink or wait (s/c/d/w)? ")
        if move == "s":
            troll.take_hit(knight.strength)
        elif move == "c":
            troll.take_hit(knight.strength + 3)
            knight.take_hit(2)
        elif move == "d":
            knight.drink()
        if troll.is_standing():
            knight.take_hit(troll.strength)
        knight.report()
        troll.report()
    if troll.is_standing():
        print("The troll keeps the bridge")
    else:
        print("The way is clear")


if __name__ == "__main__":
    play()
