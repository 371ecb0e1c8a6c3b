# Pad 7 is not springy.
BANK = 12
SINKING = "Splash"
SPRINGY = "Boing"


def get_hop():
    while True:
        hop = int(input("How far do you hop? "))
        if hop in [1, 2, 3, 4]:
            return hop
        print("Frogs can only hop 1 to 4 pads")


def land(pad, hop):
    pad = pad + hop
    if pad == 5:
        print("Splash")
        pad -= 3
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
