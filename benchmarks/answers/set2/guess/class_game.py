def ask(msg):
    while True:
        try:
            return int(input(msg))
        except:
            print("Thats not a number")
class Game:
    MAX = 3
    def __init__(self):
        self.number_to_guess = 0
        self.guess = 0
        self.guess_count = 0
    def run(self):
        while self.number_to_guess <= 0:
            self.number_to_guess = ask("Player one, enter a number: ")
        while not (self.guess == self.number_to_guess or self.guess_count >= self.MAX):
            self.guess = ask("Player two, have a guess: ")
            self.guess_count += 1
        print("PLAYER %s WINS!!!" % ["ONE", "TWO"][self.guess == self.number_to_guess])
if __name__ == "__main__":
    Game().run()
    while input("Play again? (y/n) ").lower().startswith("y"):
        Game().run()
