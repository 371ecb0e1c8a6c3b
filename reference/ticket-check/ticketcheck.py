def check_digit(digits):
    total = 0
    for place in range(len(digits)):
        total = total + int(digits[place]) * (place + 1)
    return total % 10


def is_genuine(ticket):
    if len(ticket) != 6:
        return False
    return check_digit(ticket[:5]) == int(ticket[5])
