class Game:
    MAX_GUESSES = 3
    def __init__(self):
        self.number_to_guess = 0
        self.guess = 0
        self.guess_count = 0
    def play(self):
        while self.number_to_guess <= 0:
            self.number_to_guess = int(input("Player One enter a number: "))
        while not (self.guess == self.number_to_guess or self.guess_count >= self.MAX_GUESSES):
            self.guess = int(input("Player Two have a guess: "))
            self.guess_count += 1
        winner = "Two" if self.guess == self.number_to_guess else "One"
        print(f"Player {winner} wins")

Game().play()
