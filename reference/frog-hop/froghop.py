BANK = 12
SINKING = "Splash"
SPRINGY = "Boing"


def get_hop():
    hop = int(input("How far do you hop? "))
    while hop < 1 or hop > 4:
        print("Invalid hop")
        hop = int(input("How far do you hop? "))
    return hop


def land(pad, hop):
    pad = pad + hop
    if pad == 5:
        print(SINKING)
        pad = 2
    elif pad == 7:
        print(SPRINGY)
        pad = 10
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
