# my own version because the aqa one is horrible
VALUES = dict(R=1, M=2, N=2, E=3, G=6, S=200)
class Game:
    def __init__(self, sample):
        self.turn = "W"
        self.board = {}
        if sample:
            for sq, p in zip((21, 41, 81, 12, 13, 23, 83, 86), "BG BS WG WR WS BE BE BR".split()):
                self.board[divmod(sq, 10)] = p
        else:
            for f, t in enumerate("GENMSNEG", 1):
                self.board.update({(f, 1): "B" + t, (f, 2): "BR", (f, 7): "WR", (f, 8): "W" + t})
    def display_board(self):
        for r in range(1, 9):
            print("     " + "_" * 23)
            print(f"{r}   |" + "|".join(self.board.get((f, r), "  ") for f in range(1, 9)) + "|")
        print("      1  2  3  4  5  6  7  8")
    def check_etlu_move_is_legal(self, dx, dy):
        return {abs(dx), abs(dy)} == {1, 2}
    def check_move_is_legal(self, a, b):
        if not all(1 <= n <= 8 for n in a + b):
            return False
        piece, target = self.board.get(a, "  "), self.board.get(b, "  ")
        if piece[0] != self.turn or target[0] == self.turn:
            return False
        dx, dy = b[0] - a[0], b[1] - a[1]
        kind = piece[1]
        if kind == "E": return self.check_etlu_move_is_legal(dx, dy)
        if kind == "S": return max(abs(dx), abs(dy)) == 1
        if kind == "M": return abs(dx) + abs(dy) == 1
        if kind == "N": return abs(dx) == abs(dy) == 1
        if kind == "R": return dy == (-1 if self.turn == "W" else 1) and abs(dx) == (target != "  ")
        n = abs(dx + dy)
        return dx * dy == 0 and all((a[0] + dx // n * i, a[1] + dy // n * i) not in self.board for i in range(1, n))
    def make_move(self, a, b):
        piece = self.board.pop(a)
        if (piece, b[1]) in (("WR", 1), ("BR", 8)):
            while (piece_type := input("Enter a type of piece: ")) not in tuple("GENM"):
                print("Not a valid type of piece, please try again.")
            piece = self.turn + piece_type
        self.board[b] = piece
    def play(self):
        while True:
            self.display_board()
            me, you = ("White", "Black") if self.turn == "W" else ("Black", "White")
            print(f"It is {me}'s turn")
            print("Score:", get_fitness(self.board))
            while True:
                a = divmod(int(input("Enter coordinates of square containing piece to move (file first): ")), 10)
                b = divmod(int(input("Enter coordinates of square to move piece to (file first): ")), 10)
                if self.check_move_is_legal(a, b):
                    break
                print("That is not a legal move - please try again")
            won = self.board.get(b, "  ")[1] == "S"
            self.make_move(a, b)
            if won:
                print(f"{you}'s Sarrum has been captured.  {me} wins!")
                return
            self.turn = you[0]
def get_fitness(board):
    return sum(VALUES[p[1]] * (1 if p[0] == "W" else -1) for p in board.values())
while True:
    Game(input("Do you want to play the sample game (enter Y for Yes)? ").upper() == "Y").play()
    if input("Do you want to play again (enter Y for Yes)? ").upper() != "Y":
        break
