class Game:
  def __init__(self):
    self.number_to_guess = 0
    self.guess = 0
    self.guess_count = 0

  def read(self, prompt):
    while True:
      try:
        return int(input(prompt))
      except ValueError:
        print("Whole numbers only")

  def play(self):
    while not self.number_to_guess >= 1:
      self.number_to_guess = self.read("Player One enter a number: ")
    while True:
      self.guess = self.read("Player Two have a guess: ")
      self.guess_count += 1
      if self.guess == self.number_to_guess:
        return "Two"
      if self.guess_count == 3:
        return "One"

print(f"Player {Game().play()} wins")
