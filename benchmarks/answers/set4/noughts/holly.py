# Noughts and Crosses skeleton program, COMP1
import random

def DisplayBoard(Board, Size):
  if Size == 3:
    print("  | 1 2 3 ")
    print("--+-------")
  else:
    print("  | 1 2 3 4 ")
    print("--+---------")
  for Row in range(1, Size + 1):
    print(str(Row) + " | ", end="")
    for Column in range(1, Size + 1):
      print(Board[Column][Row] + " ", end="")
    print()
  print("\n")

def ClearBoard(Board, Size):
  for Row in range(1, Size + 1):
    for Column in range(1, Size + 1):
      Board[Column][Row] = " "

def GetMoveCoordinates():
  X = int(input("Enter x coordinate: "))
  Y = int(input("Enter y coordinate: "))
  return X, Y

def CheckValidMove(XCoordinate, YCoordinate, Board, Size):
  ValidMove = True
  if XCoordinate < 1 or XCoordinate > Size:
    ValidMove = False
  elif YCoordinate < 1 or YCoordinate > Size:
    ValidMove = False
  elif Board[XCoordinate][YCoordinate] != " ":
    ValidMove = False
  return ValidMove

def CheckXOr0HasWon(Board, Size):
  Lines = []
  for A in range(1, Size + 1):
    Lines.append([Board[A][B] for B in range(1, Size + 1)])
    Lines.append([Board[B][A] for B in range(1, Size + 1)])
  Lines.append([Board[A][A] for A in range(1, Size + 1)])
  Lines.append([Board[A][Size + 1 - A] for A in range(1, Size + 1)])
  for Line in Lines:
    if Line.count("X") == Size or Line.count("O") == Size:
      return True
  return False

def GetWhoStarts():
  RandomNo = random.randint(0, 100)
  if RandomNo % 2 == 0:
    WhoStarts = "X"
  else:
    WhoStarts = "O"
  return WhoStarts

if __name__ == "__main__":
  print("A - normal 3x3 game")
  print("B - big 4x4 game")
  Choice = ""
  while Choice not in ["A", "B"]:
    Choice = input("Which game do you want? ").upper()
  Size = 3
  if Choice == "B":
    Size = 4
  Board = [[0] * (Size + 1) for i in range(Size + 1)]
  PlayerOneName = input("What is the name of player one? ")
  PlayerTwoName = input("What is the name of player two? ")
  PlayerOneScore = 0.0
  PlayerTwoScore = 0.0
  PlayerOneSymbol = ""
  while PlayerOneSymbol != "X" and PlayerOneSymbol != "O":
    PlayerOneSymbol = input(PlayerOneName + " what symbol do you wish to use, X or O? ")
    if PlayerOneSymbol != "X" and PlayerOneSymbol != "O":
      print("Symbol to play must be uppercase X or O")
  if PlayerOneSymbol == "X":
    PlayerTwoSymbol = "O"
  else:
    PlayerTwoSymbol = "X"
  StartSymbol = GetWhoStarts()
  Answer = "Y"
  while Answer != "N" and Answer != "n":
    NoOfMoves = 0
    GameHasBeenDrawn = False
    GameHasBeenWon = False
    ClearBoard(Board, Size)
    print("\n")
    DisplayBoard(Board, Size)
    if StartSymbol == PlayerOneSymbol:
      print(PlayerOneName + " starts playing " + StartSymbol)
    else:
      print(PlayerTwoName + " starts playing " + StartSymbol)
    print("\n")
    CurrentSymbol = StartSymbol
    while not GameHasBeenWon and not GameHasBeenDrawn:
      ValidMove = False
      while not ValidMove:
        XCoord, YCoord = GetMoveCoordinates()
        ValidMove = CheckValidMove(XCoord, YCoord, Board, Size)
        if not ValidMove:
          print("Coordinates invalid, please try again")
      Board[XCoord][YCoord] = CurrentSymbol
      DisplayBoard(Board, Size)
      GameHasBeenWon = CheckXOr0HasWon(Board, Size)
      NoOfMoves = NoOfMoves + 1
      if not GameHasBeenWon:
        if NoOfMoves == Size * Size:
          GameHasBeenDrawn = True
        elif CurrentSymbol == "X":
          CurrentSymbol = "O"
        else:
          CurrentSymbol = "X"
    if GameHasBeenWon:
      if PlayerOneSymbol == CurrentSymbol:
        print(PlayerOneName + " congratulations you win!")
        PlayerOneScore = PlayerOneScore + 1
      else:
        print(PlayerTwoName + " congratulations you win!")
        PlayerTwoScore = PlayerTwoScore + 1
    else:
      print("A draw this time!")
      PlayerOneScore += 0.5
      PlayerTwoScore += 0.5
    print("\n")
    print(PlayerOneName + ", your score is: " + str(PlayerOneScore))
    print(PlayerTwoName + ", your score is: " + str(PlayerTwoScore))
    print()
    if StartSymbol == PlayerOneSymbol:
      StartSymbol = PlayerTwoSymbol
    else:
      StartSymbol = PlayerOneSymbol
    Answer = input("Another game Y/N? ")
