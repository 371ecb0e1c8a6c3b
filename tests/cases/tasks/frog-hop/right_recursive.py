BANK = 12
SINKING = "Splash"
SPRINGY = "Boing"


def get_hop():
    hop = int(input("How far do you hop? "))
    if hop > 4 or hop <= 0:
        print("Error! Try again")
        return get_hop()
    return hop


def land(pad, hop):
    pad = pad + hop
    if pad == 5:
        print("Splash")
        pad = 2
    elif pad == 7:
        print("Boing")
        pad += 3
    return pad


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
