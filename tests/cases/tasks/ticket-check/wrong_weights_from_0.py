# Multiplies the first digit by 0.
def check_digit(digits):
    t = 0
    for i in range(len(digits)):
        t += i * int(digits[i])
    return t % 10

def is_genuine(ticket):
    if len(ticket) == 6 and check_digit(ticket[:5]) == int(ticket[5]):
        return True
    else:
        return False
