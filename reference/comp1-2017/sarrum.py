"""Capture the Sarrum: a model answer to Questions 10 to 13.

The board is indexed Board[Rank][File], each from 1; index 0 is spare. A square holds two spaces,
or a colour (W or B) and then a type: Redum, Sarrum, Gisgigir, Nabu, Marzaz pani or Etlu.
"""

BOARDDIMENSION = 8


def CreateBoard():
    return [["  "] * (BOARDDIMENSION + 1) for _ in range(BOARDDIMENSION + 1)]


def DisplayWhoseTurnItIs(WhoseTurn):
    if WhoseTurn == "W":
        print("It is White's turn")
    else:
        print("It is Black's turn")


def GetTypeOfGame():
    return input("Do you want to play the sample game (enter Y for Yes)? ")


def DisplayWinner(WhoseTurn):
    if WhoseTurn == "W":
        print("Black's Sarrum has been captured.  White wins!")
    else:
        print("White's Sarrum has been captured.  Black wins!")


def CheckIfGameWillBeWon(Board, FinishRank, FinishFile):
    return Board[FinishRank][FinishFile][1] == "S"


def DisplayBoard(Board):
    Rule = "     _______________________"
    print()
    for RankNo in range(1, BOARDDIMENSION + 1):
        Squares = "|".join(Board[RankNo][1:])
        print(Rule)
        print(f"{RankNo}   |{Squares}|")
    print(Rule)
    print()
    print("      1  2  3  4  5  6  7  8")
    print()
    print()


def CheckRedumMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile, ColourOfPiece):
    if ColourOfPiece == "W":
        RankAhead = StartRank - 1
        EnemyColour = "B"
    else:
        RankAhead = StartRank + 1
        EnemyColour = "W"
    if FinishRank != RankAhead:
        return False
    Target = Board[FinishRank][FinishFile]
    if FinishFile == StartFile:
        return Target == "  "
    return abs(FinishFile - StartFile) == 1 and Target[0] == EnemyColour


def CheckSarrumMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile):
    return abs(FinishRank - StartRank) <= 1 and abs(FinishFile - StartFile) <= 1


def CheckGisgigirMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile):
    if FinishRank == StartRank and FinishFile != StartFile:
        Between = range(min(StartFile, FinishFile) + 1, max(StartFile, FinishFile))
        return all(Board[StartRank][FileNo] == "  " for FileNo in Between)
    if FinishFile == StartFile and FinishRank != StartRank:
        Between = range(min(StartRank, FinishRank) + 1, max(StartRank, FinishRank))
        return all(Board[RankNo][StartFile] == "  " for RankNo in Between)
    return False


def CheckNabuMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile):
    return abs(FinishRank - StartRank) == 1 and abs(FinishFile - StartFile) == 1


def CheckMarzazPaniMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile):
    return abs(FinishRank - StartRank) + abs(FinishFile - StartFile) == 1


def CheckEtluMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile):
    RankDistance = abs(FinishRank - StartRank)
    FileDistance = abs(FinishFile - StartFile)
    return (RankDistance == 2 and FileDistance == 1) or (RankDistance == 1 and FileDistance == 2)


def CheckMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile, WhoseTurn):
    if not (1 <= StartRank <= BOARDDIMENSION and 1 <= StartFile <= BOARDDIMENSION):
        return False
    if FinishRank == StartRank and FinishFile == StartFile:
        return False
    PieceType = Board[StartRank][StartFile][1]
    PieceColour = Board[StartRank][StartFile][0]
    TargetColour = Board[FinishRank][FinishFile][0]
    if PieceColour != WhoseTurn or TargetColour == WhoseTurn:
        return False
    if PieceType == "R":
        return CheckRedumMoveIsLegal(
            Board, StartRank, StartFile, FinishRank, FinishFile, PieceColour
        )
    if PieceType == "S":
        return CheckSarrumMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile)
    if PieceType == "G":
        return CheckGisgigirMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile)
    if PieceType == "N":
        return CheckNabuMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile)
    if PieceType == "M":
        return CheckMarzazPaniMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile)
    if PieceType == "E":
        return CheckEtluMoveIsLegal(Board, StartRank, StartFile, FinishRank, FinishFile)
    return True


def InitialiseBoard(Board, SampleGame):
    for RankNo in range(1, BOARDDIMENSION + 1):
        for FileNo in range(1, BOARDDIMENSION + 1):
            Board[RankNo][FileNo] = "  "
    if SampleGame == "Y":
        Board[1][2] = "BG"
        Board[1][4] = "BS"
        Board[1][8] = "WG"
        Board[2][1] = "WR"
        Board[3][1] = "WS"
        Board[3][2] = "BE"
        Board[3][8] = "BE"
        Board[6][8] = "BR"
    else:
        for FileNo, Letter in enumerate("GENMSNEG", start=1):
            Board[1][FileNo] = "B" + Letter
            Board[2][FileNo] = "BR"
            Board[7][FileNo] = "WR"
            Board[8][FileNo] = "W" + Letter


def GetMove(StartSquare, FinishSquare):
    StartSquare = int(input("Enter coordinates of square containing piece to move (file first): "))
    FinishSquare = int(input("Enter coordinates of square to move piece to (file first): "))
    return StartSquare, FinishSquare


def MakeMove(Board, StartRank, StartFile, FinishRank, FinishFile, WhoseTurn):
    Piece = Board[StartRank][StartFile]
    LastRank = 1 if WhoseTurn == "W" else BOARDDIMENSION
    if Piece[1] == "R" and FinishRank == LastRank:
        while True:
            PieceType = input("Enter a type of piece: ")
            if PieceType in ["G", "E", "N", "M"]:
                break
            print("Not a valid type of piece, please try again.")
        Piece = WhoseTurn + PieceType
    Board[FinishRank][FinishFile] = Piece
    Board[StartRank][StartFile] = "  "


def GetFitness(Board):
    Values = {"R": 1, "M": 2, "N": 2, "E": 3, "G": 6, "S": 200}
    ScoreOne = 0
    ScoreTwo = 0
    for Rank in Board:
        for Piece in Rank:
            if Piece[0] == "W":
                ScoreOne += Values[Piece[1]]
            elif Piece[0] == "B":
                ScoreTwo += Values[Piece[1]]
    return ScoreOne - ScoreTwo


if __name__ == "__main__":
    Board = CreateBoard()
    StartSquare = None
    FinishSquare = None
    PlayAgain = "Y"
    while PlayAgain == "Y":
        # ord() insists on exactly one character, as the exam's program does.
        SampleGame = GetTypeOfGame()
        if ord(SampleGame) == ord("y"):
            SampleGame = "Y"
        InitialiseBoard(Board, SampleGame)
        WhoseTurn = "W"
        GameOver = False
        while not GameOver:
            DisplayBoard(Board)
            DisplayWhoseTurnItIs(WhoseTurn)
            print("Overall score:", GetFitness(Board))
            MoveIsLegal = False
            while not MoveIsLegal:
                StartSquare, FinishSquare = GetMove(StartSquare, FinishSquare)
                StartRank = StartSquare % 10
                StartFile = StartSquare // 10
                FinishRank = FinishSquare % 10
                FinishFile = FinishSquare // 10
                MoveIsLegal = CheckMoveIsLegal(
                    Board, StartRank, StartFile, FinishRank, FinishFile, WhoseTurn
                )
                if not MoveIsLegal:
                    print("That is not a legal move - please try again")
            GameOver = CheckIfGameWillBeWon(Board, FinishRank, FinishFile)
            MakeMove(Board, StartRank, StartFile, FinishRank, FinishFile, WhoseTurn)
            if GameOver:
                DisplayWinner(WhoseTurn)
            WhoseTurn = "B" if WhoseTurn == "W" else "W"
        PlayAgain = input("Do you want to play again (enter Y for Yes)? ")
        if ord(PlayAgain) == ord("y"):
            PlayAgain = "Y"
