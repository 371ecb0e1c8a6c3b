# Accepts a hop of 0.
BANK = 12
SINKING = "Splash"
SPRINGY = "Boing"


def get_hop():
    hop = int(input("How far do you hop? "))
    if hop > 4 or hop < 0:
        print("Error! Try again")
        return get_hop()
    return hop


def land(pad, hop):
    if pad + hop == 7:
        print("BOING!")
        return 10
    if pad + hop == 5:
        print("SPLASH!")
        return 2
    return pad + hop


def play():
    pad = 0
    hops = 0
    while pad < BANK:
        pad = land(pad, get_hop())
        hops = hops + 1
        print("The frog is on pad", pad)
    print("Hops to cross the pond:", hops)


if __name__ == "__main__":
    play()
