def check_digit(digits):
    weight = 1
    answer = 0
    for d in digits:
        answer += weight * int(d)
        weight += 1
    return int(str(answer)[-1])

def is_genuine(ticket):
    ok = False
    if len(ticket) == 6:
        if check_digit(ticket[0:5]) == int(ticket[-1]):
            ok = True
    return ok

print(is_genuine(input("Ticket number: ")))
