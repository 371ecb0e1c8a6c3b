# Skeleton Program for the AQA COMP1 Summer 2010 examination
import random

def display_board(board):
    for row in range(1, 4):
        print(" %s | %s | %s" % (board[1][row], board[2][row], board[3][row]))
        if row != 3:
            print("---+---+---")
    print()

def clear_board(board):
    for row in range(1, 4):
        for column in range(1, 4):
            board[column][row] = " "

def get_move_coordinates():
    X = int(input("Enter x coordinate: "))
    Y = int(input("Enter y coordinate: "))
    return X, Y

def check_valid_move(x_coordinate, y_coordinate, board):
    valid_move = True
    if x_coordinate < 1 or x_coordinate > 3:
        valid_move = False
    return valid_move

def check_x_or0_has_won(board):
    x_or_o_has_won = False
    for column in range(1, 4):
        if board[column][1] == board[column][2] and board[column][2] == board[column][3] and board[column][2] != " ":
            x_or_o_has_won = True
    for row in range(1, 4):
        if board[1][row] == board[2][row] and board[2][row] == board[3][row] and board[2][row] != " ":
            x_or_o_has_won = True
    if board[2][2] != " ":
        if board[1][1] == board[2][2] == board[3][3] or board[3][1] == board[2][2] == board[1][3]:
            x_or_o_has_won = True
    return x_or_o_has_won

def get_who_starts():
    random_no = random.randint(0, 100)
    if random_no % 2 == 0:
        who_starts = "X"
    else:
        who_starts = "O"
    return who_starts

def main():
    board = [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]
    player_one_name = input("What is the name of player one? ")
    player_two_name = input("What is the name of player two? ")
    player_one_score = 0.0
    player_two_score = 0.0
    player_one_symbol = ""
    while player_one_symbol != "X" and player_one_symbol != "O":
        player_one_symbol = input(player_one_name + " what symbol do you wish to use, X or O? ")
        if player_one_symbol != "X" and player_one_symbol != "O":
            print("Symbol to play must be uppercase X or O")
    if player_one_symbol == "X":
        player_two_symbol = "O"
    else:
        player_two_symbol = "X"
    start_symbol = get_who_starts()
    answer = "Y"
    while answer != "N" and answer != "n":
        no_of_moves = 0
        game_has_been_drawn = False
        game_has_been_won = False
        clear_board(board)
        print("\n")
        display_board(board)
        if start_symbol == player_one_symbol:
            print(player_one_name + " starts playing " + start_symbol)
        else:
            print(player_two_name + " starts playing " + start_symbol)
        print("\n")
        current_symbol = start_symbol
        while not game_has_been_won and not game_has_been_drawn:
            valid_move = False
            while not valid_move:
                x_coord, y_coord = get_move_coordinates()
                valid_move = check_valid_move(x_coord, y_coord, board)
                if not valid_move:
                    print("Coordinates invalid, please try again")
            board[x_coord][y_coord] = current_symbol
            display_board(board)
            game_has_been_won = check_x_or0_has_won(board)
            no_of_moves += 1
            if not game_has_been_won:
                if no_of_moves == 9:
                    game_has_been_drawn = True
                elif current_symbol == "X":
                    current_symbol = "O"
                else:
                    current_symbol = "X"
        if game_has_been_won:
            if player_one_symbol == current_symbol:
                print(player_one_name + " congratulations you win!")
                player_one_score += 1
            else:
                print(player_two_name + " congratulations you win!")
                player_two_score += 1
        else:
            print("A draw this time!")
            player_one_score += 0.5
            player_two_score += 0.5
        print("\n")
        print("Name       | Points")
        print("-----------+-------")
        print("%-10s | %.2f" % (player_one_name, player_one_score))
        print("%-10s | %.2f" % (player_two_name, player_two_score))
        print()
        if start_symbol == player_one_symbol:
            start_symbol = player_two_symbol
        else:
            start_symbol = player_one_symbol
        answer = input("Another game Y/N? ")

main()
