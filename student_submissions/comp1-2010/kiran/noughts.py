"""Noughts and Crosses: the skeleton program, with gaps left for the exercises.

The board is indexed Board[Column][Row], each from 1; index 0 is spare. A free square holds a space.
"""

import random


def DisplayBoard(Board):
    print("  | 1 2 3 ")
    print("--+-------")
    for Row in range(1, 4):
        print(f"{Row} | {Board[1][Row]} {Board[2][Row]} {Board[3][Row]} ")
    print("\n")


def ClearBoard(Board):
    for Column in range(1, 4):
        for Row in range(1, 4):
            Board[Column][Row] = " "


def GetMoveCoordinates():
    XCoordinate = int(input("Enter x coordinate: "))
    YCoordinate = int(input("Enter y coordinate: "))
    return XCoordinate, YCoordinate


def CheckValidMove(XCoordinate, YCoordinate, Board):
    if XCoordinate in [1, 2, 3] and YCoordinate in [1, 2, 3]:
        if Board[XCoordinate][YCoordinate] == " ":
            return True
    return False


def CheckXOr0HasWon(Board):
    Lines = []
    for Number in range(1, 4):
        Lines.append(Board[Number][1] + Board[Number][2] + Board[Number][3])
        Lines.append(Board[1][Number] + Board[2][Number] + Board[3][Number])
    if Board[1][1] == Board[2][2] == Board[3][3]:
        return True
    if Board[3][1] == Board[2][2] == Board[1][3] != " ":
        return True
    return "XXX" in Lines or "OOO" in Lines


def GetWhoStarts():
    if random.randint(0, 100) % 2 == 0:
        return "X"
    return "O"


if __name__ == "__main__":
    Board = [[0] * 4 for _ in range(4)]
    PlayerOneScore = 0.0
    PlayerTwoScore = 0.0
    PlayerOneName = input("What is the name of player one? ")
    PlayerTwoName = input("What is the name of player two? ")
    while True:
        PlayerOneSymbol = input(PlayerOneName + " what symbol do you wish to use, X or O? ")
        if PlayerOneSymbol in ["X", "O"]:
            break
        print("Symbol to play must be uppercase X or O")
    PlayerTwoSymbol = "O" if PlayerOneSymbol == "X" else "X"
    StartSymbol = GetWhoStarts()

    Answer = "Y"
    while Answer not in ["N", "n"]:
        ClearBoard(Board)
        print("\n")
        DisplayBoard(Board)
        if StartSymbol == PlayerOneSymbol:
            print(PlayerOneName + " starts playing " + StartSymbol)
        else:
            print(PlayerTwoName + " starts playing " + StartSymbol)
        print("\n")

        CurrentSymbol = StartSymbol
        NoOfMoves = 0
        while True:
            ValidMove = False
            while not ValidMove:
                XCoord, YCoord = GetMoveCoordinates()
                ValidMove = CheckValidMove(XCoord, YCoord, Board)
                if not ValidMove:
                    print("Coordinates invalid, please try again")
            Board[XCoord][YCoord] = CurrentSymbol
            DisplayBoard(Board)
            NoOfMoves += 1
            GameHasBeenWon = CheckXOr0HasWon(Board)
            GameHasBeenDrawn = NoOfMoves == 9 and not GameHasBeenWon
            if GameHasBeenWon or GameHasBeenDrawn:
                break
            CurrentSymbol = "O" if CurrentSymbol == "X" else "X"

        if GameHasBeenDrawn:
            print("A draw this time!")
            PlayerOneScore = 0.5
            PlayerTwoScore = 0.5
        elif CurrentSymbol == PlayerOneSymbol:
            print(PlayerOneName + " congratulations you win!")
            PlayerOneScore += 1
        else:
            print(PlayerTwoName + " congratulations you win!")
            PlayerTwoScore += 1
        print("\n")
        print(PlayerOneName + ", your score is: " + str(PlayerOneScore))
        print(PlayerTwoName + ", your score is: " + str(PlayerTwoScore))
        print()
        StartSymbol = PlayerTwoSymbol if StartSymbol == PlayerOneSymbol else PlayerOneSymbol
        Answer = input("Another game Y/N? ")
