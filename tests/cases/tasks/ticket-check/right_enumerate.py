def check_digit(s):
    return sum(i * int(d) for i, d in enumerate(s, 1)) % 10

def is_genuine(s):
    return len(s) == 6 and str(check_digit(s[:-1])) == s[-1]
