# Accepts a ticket of any length.
def check_digit(digits):
    t = 0
    for i in range(len(digits)):
        t += (i + 1) * int(digits[i])
    return t % 10

def is_genuine(ticket):
    return check_digit(ticket[:-1]) == int(ticket[-1])
