GREEN="\033[92m"; RED="\033[91m"; END="\033[0m"
def rules():
    print("RULES")
    print(" - if the number is found in 3 goes Player Two wins")
    print(" - if not then Player One wins")
    print()
def main():
    rules()
    number_to_guess=0
    while not number_to_guess>=1:
        number_to_guess=int(input("Player One enter a number: "))
    guess=None
    for guess_count in range(1,4):
        guess=int(input(f"[{guess_count}/3] Player Two have a guess: "))
        if guess==number_to_guess:
            print(GREEN+"Player Two wins"+END)
            break
    else:
        print(RED+"Player One wins"+END)
main()
