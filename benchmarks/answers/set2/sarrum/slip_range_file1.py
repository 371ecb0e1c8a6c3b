# Skeleton Program code for the AQA COMP1 Summer 2015 examination
# this code should be used in conjunction with the Preliminary Material

BOARDDIMENSION = 8

def create_board():
    board = []
    for count in range(BOARDDIMENSION + 1):
        board.append([])
        for count2 in range(BOARDDIMENSION + 1):
            board[count].append("  ")
    return board

def display_whose_turn_it_is(whose_turn):
    if whose_turn == "W":
        print("It is White's turn")
    else:
        print("It is Black's turn")

def get_type_of_game():
    type_of_game = input("Do you want to play the sample game (enter Y for Yes)? ")
    return type_of_game

def display_winner(whose_turn):
    if whose_turn == "W":
        print("Black's Sarrum has been captured.  White wins!")
    else:
        print("White's Sarrum has been captured.  Black wins!")

def check_if_game_will_be_won(board, finish_rank, finish_file):
    if board[finish_rank][finish_file][1] == "S":
        return True
    else:
        return False

def display_board(board):
    print()
    for rank_no in range(1, 9):
        line = str(rank_no) + "  "
        for cell in board[rank_no][1:]:
            if cell == "  ":
                line += ".. "
            elif cell[0] == "W":
                line += "\033[97m" + cell + "\033[0m "
            else:
                line += "\033[31m" + cell + "\033[0m "
        print(line)
    print("   1  2  3  4  5  6  7  8")

def check_redum_move_is_legal(board, start_rank, start_file, finish_rank, finish_file, colour_of_piece):
    check_redum_move_is_legal = False
    if colour_of_piece == "W":
        if finish_rank == start_rank - 1:
            if finish_file == start_file and board[finish_rank][finish_file] == "  ":
                check_redum_move_is_legal = True
            elif abs(finish_file - start_file) == 1 and board[finish_rank][finish_file][0] == "B":
                check_redum_move_is_legal = True
    elif finish_rank == start_rank + 1:
        if finish_file == start_file and board[finish_rank][finish_file] == "  ":
            check_redum_move_is_legal = True
        elif abs(finish_file - start_file) == 1 and board[finish_rank][finish_file][0] == "W":
            check_redum_move_is_legal = True
    return check_redum_move_is_legal

def check_sarrum_move_is_legal(board, start_rank, start_file, finish_rank, finish_file):
    check_sarrum_move_is_legal = False
    if abs(finish_file - start_file) <= 1 and abs(finish_rank - start_rank) <= 1:
        check_sarrum_move_is_legal = True
    return check_sarrum_move_is_legal

def check_gisgigir_move_is_legal(board, start_rank, start_file, finish_rank, finish_file):
    gisgigir_move_is_legal = False
    rank_difference = finish_rank - start_rank
    file_difference = finish_file - start_file
    if rank_difference == 0:
        if file_difference >= 1:
            gisgigir_move_is_legal = True
            for count in range(1, file_difference):
                if board[start_rank][start_file + count] != "  ":
                    gisgigir_move_is_legal = False
        elif file_difference <= -1:
            gisgigir_move_is_legal = True
            for count in range(-1, file_difference, -1):
                if board[start_rank][start_file + count] != "  ":
                    gisgigir_move_is_legal = False
    elif file_difference == 0:
        if rank_difference >= 1:
            gisgigir_move_is_legal = True
            for count in range(1, rank_difference):
                if board[start_rank + count][start_file] != "  ":
                    gisgigir_move_is_legal = False
        elif rank_difference <= -1:
            gisgigir_move_is_legal = True
            for count in range(-1, rank_difference, -1):
                if board[start_rank + count][start_file] != "  ":
                    gisgigir_move_is_legal = False
    return gisgigir_move_is_legal

def check_nabu_move_is_legal(board, start_rank, start_file, finish_rank, finish_file):
    check_nabu_move_is_legal = False
    if abs(finish_file - start_file) == 1 and abs(finish_rank - start_rank) == 1:
        check_nabu_move_is_legal = True
    return check_nabu_move_is_legal

def check_marzaz_pani_move_is_legal(board, start_rank, start_file, finish_rank, finish_file):
    check_marzaz_pani_move_is_legal = False
    if (abs(finish_file - start_file) == 1 and finish_rank == start_rank) or (finish_file == start_file and abs(finish_rank - start_rank) == 1):
        check_marzaz_pani_move_is_legal = True
    return check_marzaz_pani_move_is_legal

def check_etlu_move_is_legal(board, start_rank, start_file, finish_rank, finish_file):
    check_etlu_move_is_legal = False
    if (abs(finish_file - start_file) == 2 and abs(finish_rank - start_rank) == 0) or (abs(finish_file - start_file) == 0 and abs(finish_rank - start_rank) == 2):
        check_etlu_move_is_legal = True
    return check_etlu_move_is_legal

def check_move_is_legal(board, start_rank, start_file, finish_rank, finish_file, whose_turn):
    move_is_legal = True
    if (finish_file == start_file) and (finish_rank == start_rank):
        move_is_legal = False
    elif not (1 <= start_rank <= 8) or not (1 < start_file <= 8):
        move_is_legal = False
    else:
        piece_type = board[start_rank][start_file][1]
        piece_colour = board[start_rank][start_file][0]
        if whose_turn == "W":
            if piece_colour != "W":
                move_is_legal = False
            if board[finish_rank][finish_file][0] == "W":
                move_is_legal = False
        else:
            if piece_colour != "B":
                move_is_legal = False
            if board[finish_rank][finish_file][0] == "B":
                move_is_legal = False
        if move_is_legal == True:
            if piece_type == "R":
                move_is_legal = check_redum_move_is_legal(board, start_rank, start_file, finish_rank, finish_file, piece_colour)
            elif piece_type == "S":
                move_is_legal = check_sarrum_move_is_legal(board, start_rank, start_file, finish_rank, finish_file)
            elif piece_type == "M":
                move_is_legal = check_marzaz_pani_move_is_legal(board, start_rank, start_file, finish_rank, finish_file)
            elif piece_type == "G":
                move_is_legal = check_gisgigir_move_is_legal(board, start_rank, start_file, finish_rank, finish_file)
            elif piece_type == "N":
                move_is_legal = check_nabu_move_is_legal(board, start_rank, start_file, finish_rank, finish_file)
            elif piece_type == "E":
                move_is_legal = check_etlu_move_is_legal(board, start_rank, start_file, finish_rank, finish_file)
    return move_is_legal

def initialise_board(board, sample_game):
    if sample_game == "Y":
        for rank_no in range(1, BOARDDIMENSION + 1):
            for file_no in range(1, BOARDDIMENSION + 1):
                board[rank_no][file_no] = "  "
        board[1][2] = "BG"
        board[1][4] = "BS"
        board[1][8] = "WG"
        board[2][1] = "WR"
        board[3][1] = "WS"
        board[3][2] = "BE"
        board[3][8] = "BE"
        board[6][8] = "BR"
    else:
        for rank_no in range(1, BOARDDIMENSION + 1):
            for file_no in range(1, BOARDDIMENSION + 1):
                if rank_no == 2:
                    board[rank_no][file_no] = "BR"
                elif rank_no == 7:
                    board[rank_no][file_no] = "WR"
                elif rank_no == 1 or rank_no == 8:
                    if rank_no == 1:
                        board[rank_no][file_no] = "B"
                    if rank_no == 8:
                        board[rank_no][file_no] = "W"
                    if file_no == 1 or file_no == 8:
                        board[rank_no][file_no] += "G"
                    elif file_no == 2 or file_no == 7:
                        board[rank_no][file_no] += "E"
                    elif file_no == 3 or file_no == 6:
                        board[rank_no][file_no] += "N"
                    elif file_no == 4:
                        board[rank_no][file_no] += "M"
                    elif file_no == 5:
                        board[rank_no][file_no] += "S"
                else:
                    board[rank_no][file_no] = "  "

def get_move(start_square, finish_square):
    start_square = int(input("Enter coordinates of square containing piece to move (file first): "))
    finish_square = int(input("Enter coordinates of square to move piece to (file first): "))
    return start_square, finish_square

def make_move(board, start_rank, start_file, finish_rank, finish_file, whose_turn):
    if whose_turn == "W" and finish_rank == 1 and board[start_rank][start_file][1] == "R":
        board[finish_rank][finish_file] = "WM"
        board[start_rank][start_file] = "  "
    elif whose_turn == "B" and finish_rank == 8 and board[start_rank][start_file][1] == "R":
        board[finish_rank][finish_file] = "BM"
        board[start_rank][start_file] = "  "
    else:
        board[finish_rank][finish_file] = board[start_rank][start_file]
        board[start_rank][start_file] = "  "

if __name__ == "__main__":
    board = create_board() #0th index not used
    start_square = 0
    finish_square = 0
    play_again = "Y"
    while play_again == "Y":
        whose_turn = "W"
        game_over = False
        sample_game = input("Do you want to play the sample game (enter Y for Yes)? ")
        if ord(sample_game) >= 97 and ord(sample_game) <= 122:
            sample_game = chr(ord(sample_game) - 32)
        initialise_board(board, sample_game)
        while not(game_over):
            display_board(board)
            display_whose_turn_it_is(whose_turn)
            move_is_legal = False
            while not(move_is_legal):
                start_square, finish_square = get_move(start_square, finish_square)
                start_rank = start_square % 10
                start_file = start_square // 10
                finish_rank = finish_square % 10
                finish_file = finish_square // 10
                move_is_legal = check_move_is_legal(board, start_rank, start_file, finish_rank, finish_file, whose_turn)
                if not(move_is_legal):
                    print("Illegal move!")
            game_over = check_if_game_will_be_won(board, finish_rank, finish_file)
            make_move(board, start_rank, start_file, finish_rank, finish_file, whose_turn)
            if game_over:
                display_winner(whose_turn)
            if whose_turn == "W":
                whose_turn = "B"
            else:
                whose_turn = "W"
        play_again = input("Do you want to play again (enter Y for Yes)? ")
        if ord(play_again) >= 97 and ord(play_again) <= 122:
            play_again = chr(ord(play_again) - 32)
