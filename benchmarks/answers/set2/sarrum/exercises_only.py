# Skeleton Program code for the AQA COMP1 Summer 2015 examination
# this code should be used in conjunction with the Preliminary Material

BOARDDIMENSION = 8
import pickle
from datetime import datetime
Settings = {"Sounds": False}

def CreateBoard():
  Board = []
  for Count in range(BOARDDIMENSION + 1):
    Board.append([])
    for Count2 in range(BOARDDIMENSION + 1):
      Board[Count].append("  ")
  return Board

def DisplayWhoseTurnItIs(WhoseTurn):
  if WhoseTurn == "W":
    print("It is White's turn")
  else:
    print("It is Black's turn")

def GetTypeOfGame():
  TypeOfGame = input("Do you want to play the sample game (enter Y for Yes)? ")
  return TypeOfGame

def DisplayWinner(WhoseTurn):
  if WhoseTurn == "W":
    print("Black's Sarrum has been captured.  White wins!")
  else:
    print("White's Sarrum has been captured.  Black wins!")

def CheckIfGameWillBeWon(Board, FinishRank, FinishFile):
  if Board[FinishRank][FinishFile][1] == "S":
    return True
  else:
    return False

def DisplayBoard(Board):
  print()
  for RankNo in range(1, BOARDDIMENSION + 1):
    print("    " + "-" * 25)
    print("R{0}".format(RankNo), end="  ")
    for FileNo in range(1, BOARDDIMENSION + 1):
      print("|" + Board[RankNo][FileNo], end="")
    print("|")
  print("    " + "-" * 25)
  print("     F1 F2 F3 F4 F5 F6 F7 F8")
  print()

def CheckRedumMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile, ColourOfPiece):
  CheckRedumMoveIsLegal = False
  if ColourOfPiece == "W":
    if FinishRank == StartRank - 1:
      if FinishFile == StartFile and Board[FinishRank][FinishFile] == "  ":
        CheckRedumMoveIsLegal = True
      elif abs(FinishFile - StartFile) == 1 and Board[FinishRank][FinishFile][0] == "B":
        CheckRedumMoveIsLegal = True
  elif FinishRank == StartRank + 1:
    if FinishFile == StartFile and Board[FinishRank][FinishFile] == "  ":
      CheckRedumMoveIsLegal = True
    elif abs(FinishFile - StartFile) == 1 and Board[FinishRank][FinishFile][0] == "W":
      CheckRedumMoveIsLegal = True
  return CheckRedumMoveIsLegal

def CheckSarrumMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile):
  CheckSarrumMoveIsLegal = False
  if abs(FinishFile - StartFile) <= 1 and abs(FinishRank - StartRank) <= 1:
    CheckSarrumMoveIsLegal = True
  return CheckSarrumMoveIsLegal

def CheckGisgigirMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile):
  GisgigirMoveIsLegal = False
  RankDifference = FinishRank - StartRank
  FileDifference = FinishFile - StartFile
  if RankDifference == 0:
    if FileDifference >= 1:
      GisgigirMoveIsLegal = True
      for Count in range(1, FileDifference):
        if Board[StartRank][StartFile + Count] != "  ":
          GisgigirMoveIsLegal = False
    elif FileDifference <= -1:
      GisgigirMoveIsLegal = True
      for Count in range(-1, FileDifference, -1):
        if Board[StartRank][StartFile + Count] != "  ":
          GisgigirMoveIsLegal = False
  elif FileDifference == 0:
    if RankDifference >= 1:
      GisgigirMoveIsLegal = True
      for Count in range(1, RankDifference):
        if Board[StartRank + Count][StartFile] != "  ":
          GisgigirMoveIsLegal = False
    elif RankDifference <= -1:
      GisgigirMoveIsLegal = True
      for Count in range(-1, RankDifference, -1):
        if Board[StartRank + Count][StartFile] != "  ":
          GisgigirMoveIsLegal = False
  return GisgigirMoveIsLegal

def CheckNabuMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile):
  CheckNabuMoveIsLegal = False
  if abs(FinishFile - StartFile) == 1 and abs(FinishRank - StartRank) == 1:
    CheckNabuMoveIsLegal = True
  return CheckNabuMoveIsLegal

def CheckMarzazPaniMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile):
  CheckMarzazPaniMoveIsLegal = False
  if (abs(FinishFile - StartFile) == 1 and FinishRank == StartRank) or (FinishFile == StartFile and abs(FinishRank - StartRank) == 1):
    CheckMarzazPaniMoveIsLegal = True
  return CheckMarzazPaniMoveIsLegal

def CheckEtluMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile):
  CheckEtluMoveIsLegal = False
  if (abs(FinishFile - StartFile) == 2 and abs(FinishRank - StartRank) == 0) or (abs(FinishFile - StartFile) == 0 and abs(FinishRank - StartRank) == 2):
    CheckEtluMoveIsLegal = True
  return CheckEtluMoveIsLegal

def CheckMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile, WhoseTurn):
  MoveIsLegal = True
  if (FinishFile == StartFile) and (FinishRank == StartRank):
    MoveIsLegal = False
  else:
    PieceType = Board[StartRank][StartFile][1]
    PieceColour = Board[StartRank][StartFile][0]
    if WhoseTurn == "W":
      if PieceColour != "W":
        MoveIsLegal = False
      if Board[FinishRank][FinishFile][0] == "W":
        MoveIsLegal = False
    else:
      if PieceColour != "B":
        MoveIsLegal = False
      if Board[FinishRank][FinishFile][0] == "B":
        MoveIsLegal = False
    if MoveIsLegal == True:
      if PieceType == "R":
        MoveIsLegal = CheckRedumMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile, PieceColour)
      elif PieceType == "S":
        MoveIsLegal = CheckSarrumMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile)
      elif PieceType == "M":
        MoveIsLegal = CheckMarzazPaniMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile)
      elif PieceType == "G":
        MoveIsLegal = CheckGisgigirMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile)
      elif PieceType == "N":
        MoveIsLegal = CheckNabuMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile)
      elif PieceType == "E":
        MoveIsLegal = CheckEtluMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile)
  return MoveIsLegal

def InitialiseBoard(Board, SampleGame):
  if SampleGame == "Y":
    for RankNo in range(1, BOARDDIMENSION + 1):
      for FileNo in range(1, BOARDDIMENSION + 1):
        Board[RankNo][FileNo] = "  "
    Board[1][2] = "BG"
    Board[1][4] = "BS"
    Board[1][8] = "WG"
    Board[2][1] = "WR"
    Board[3][1] = "WS"
    Board[3][2] = "BE"
    Board[3][8] = "BE"
    Board[6][8] = "BR"
  else:
    for RankNo in range(1, BOARDDIMENSION + 1):
      for FileNo in range(1, BOARDDIMENSION + 1):
        if RankNo == 2:
          Board[RankNo][FileNo] = "BR"
        elif RankNo == 7:
          Board[RankNo][FileNo] = "WR"
        elif RankNo == 1 or RankNo == 8:
          if RankNo == 1:
            Board[RankNo][FileNo] = "B"
          if RankNo == 8:
            Board[RankNo][FileNo] = "W"
          if FileNo == 1 or FileNo == 8:
            Board[RankNo][FileNo] += "G"
          elif FileNo == 2 or FileNo == 7:
            Board[RankNo][FileNo] += "E"
          elif FileNo == 3 or FileNo == 6:
            Board[RankNo][FileNo] += "N"
          elif FileNo == 4:
            Board[RankNo][FileNo] += "M"
          elif FileNo == 5:
            Board[RankNo][FileNo] += "S"
        else:
          Board[RankNo][FileNo] = "  "

def GetMove(StartSquare, FinishSquare):
  StartSquare = GetSquare("Enter coordinates of square containing piece to move (file first): ")
  FinishSquare = GetSquare("Enter coordinates of square to move piece to (file first): ")
  return StartSquare, FinishSquare

def MakeMove(Board, StartRank, StartFile, FinishRank, FinishFile, WhoseTurn):
  if WhoseTurn == "W" and FinishRank == 1 and Board[StartRank][StartFile][1] == "R":
    print("White Redum promoted to Marzaz Pani.")
    Board[FinishRank][FinishFile] = "WM"
    Board[StartRank][StartFile] = "  "
  elif WhoseTurn == "B" and FinishRank == 8 and Board[StartRank][StartFile][1] == "R":
    Board[FinishRank][FinishFile] = "BM"
    Board[StartRank][StartFile] = "  "
  else:
    if Board[FinishRank][FinishFile] != "  ":
      print("%s %s takes %s %s" % (GetPieceName(Board[StartRank][StartFile]) + GetPieceName(Board[FinishRank][FinishFile])))
    Board[FinishRank][FinishFile] = Board[StartRank][StartFile]
    Board[StartRank][StartFile] = "  "

def DisplayMenu():
  print("Main Menu")
  print()
  print("1. Start new game")
  print("2. Load existing game")
  print("3. Play sample game")
  print("4. View high scores")
  print("5. Settings")
  print("6. Quit program")

def GetMenuSelection():
  while True:
    try:
      Choice = int(input("Please select an option: "))
      if 1 <= Choice <= 6:
        return Choice
    except ValueError:
      pass
    print("That is not a valid option")

def LoadScores():
  try:
    with open("sarrum_scores.dat", "rb") as File:
      return pickle.load(File)
  except IOError:
    print("No high scores file found")
    return []

def PlayGame(SampleGame, Scores):
  Board = CreateBoard()
  StartSquare = 0
  FinishSquare = 0
  Moves = 0
  WhoseTurn = "W"
  GameOver = False
  InitialiseBoard(Board, SampleGame)
  while not(GameOver):
      DisplayBoard(Board)
      DisplayWhoseTurnItIs(WhoseTurn)
      MoveIsLegal = False
      while not(MoveIsLegal):
        StartSquare, FinishSquare = GetMove(StartSquare, FinishSquare)
        StartFile, StartRank = divmod(StartSquare, 10)
        FinishFile, FinishRank = divmod(FinishSquare, 10)
        MoveIsLegal = CheckMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile, WhoseTurn)
        if not(MoveIsLegal):
          print("That is not a legal move - please try again")
        else:
          MoveIsLegal = ConfirmMove(StartSquare, FinishSquare)
      GameOver = CheckIfGameWillBeWon(Board, FinishRank, FinishFile)
      MakeMove(Board, StartRank, StartFile, FinishRank, FinishFile, WhoseTurn)
      Moves += 1
      if GameOver:
        DisplayWinner(WhoseTurn)
        Scores.append([input("Name for the high score table: "), WhoseTurn, Moves, datetime.now().strftime("%d/%m/%y")])
        with open("sarrum_scores.dat", "wb") as File:
          pickle.dump(Scores, File)
      WhoseTurn = "B" if WhoseTurn == "W" else "W"

def GetSquare(Message):
  Valid = False
  while not Valid:
    try:
      Square = int(input(Message))
      if Square < 10:
        print("Please provide both FILE and RANK for this move")
      else:
        Valid = True
    except ValueError:
      print("Please enter a number")
  return Square

def ConfirmMove(StartSquare, FinishSquare):
  print("Move from Rank {0}, File {1} to Rank {2}, File {3}?".format(StartSquare % 10, StartSquare // 10, FinishSquare % 10, FinishSquare // 10))
  Answer = ""
  while Answer not in ["y", "yes", "n", "no"]:
    Answer = input("Confirm move (Yes/No): ").lower()
  if Answer[0] == "y":
    print("Move confirmed")
    return True
  print("Move cancelled")
  return False

def GetPieceName(Piece):
  Names = {"R": "Redum", "S": "Sarrum", "M": "Marzaz Pani", "G": "Gisgigir", "N": "Nabu", "E": "Etlu"}
  if Piece[0] == "W":
    Colour = "White"
  else:
    Colour = "Black"
  return Colour, Names.get(Piece[1], "???")

if __name__ == "__main__":
  Scores = LoadScores()
  Choice = 0
  while Choice != 6:
    DisplayMenu()
    Choice = GetMenuSelection()
    if Choice == 1:
      PlayGame("N", Scores)
    elif Choice == 2:
      print("not done yet")
    elif Choice == 3:
      PlayGame("Y", Scores)
    elif Choice == 4:
      for Score in Scores:
        print("|{0:<10}|{1:<6}|{2:<5}|{3}|".format(*Score))
    elif Choice == 5:
      Settings["Sounds"] = input("Sounds on (Y/N)? ") == "Y"
