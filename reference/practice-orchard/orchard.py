"""Orchard: pick fruit and sell it before the season ends."""

import random

LAST_DAY = 5
MAX_FRUIT = 6


class Fruit:
    def __init__(self, Kind, Weight):
        self.Kind = Kind
        self.Weight = Weight


class Tree:
    def __init__(self, Kind, Lightest, Heaviest):
        self.Kind = Kind
        self.Lightest = Lightest
        self.Heaviest = Heaviest
        self.Crop = random.randint(2, 4)

    def Grow(self):
        self.Crop += random.randint(1, 3)

    def MakeFruit(self):
        return Fruit(self.Kind, random.randint(self.Lightest, self.Heaviest))


class YoungTree(Tree):
    def Grow(self):
        self.Crop += random.randint(0, 1)


class Basket:
    def __init__(self):
        self.Contents = []

    def CanHold(self, NewFruit):
        if len(self.Contents) >= MAX_FRUIT:
            return False
        TotalWeight = NewFruit.Weight
        for ThisFruit in self.Contents:
            if ThisFruit.Kind == "plum" and NewFruit.Weight > 150:
                return False
            TotalWeight += ThisFruit.Weight
        return TotalWeight <= 800

    def Add(self, NewFruit):
        self.Contents.append(NewFruit)

    def Empty(self):
        self.Contents = []


class Buyer:
    def __init__(self, Rate):
        self.Rate = Rate

    def GetOffer(self, Contents):
        return self.Rate * len(Contents)


class Juicer(Buyer):
    def GetOffer(self, Contents):
        TotalWeight = 0
        for ThisFruit in Contents:
            if ThisFruit.Kind != "plum":
                TotalWeight += ThisFruit.Weight
        return self.Rate * (TotalWeight // 100)


class Game:
    def __init__(self):
        self.Day = 1
        self.Money = 0
        self.Basket = Basket()
        self.Trees = []
        self.LoadTrees()

    def LoadTrees(self):
        with open("trees.txt") as TreeFile:
            for Line in TreeFile:
                Kind, Lightest, Heaviest, Age = Line.strip().split(",")
                if Age == "young":
                    self.Trees.append(YoungTree(Kind, int(Lightest), int(Heaviest)))
                else:
                    self.Trees.append(Tree(Kind, int(Lightest), int(Heaviest)))

    def GetTreeNumber(self):
        while True:
            Entry = input("Which tree? ")
            if Entry.isdecimal() and 1 <= int(Entry) <= len(self.Trees):
                return int(Entry)
            print("There is no such tree")

    def Pick(self):
        for Number, ThisTree in enumerate(self.Trees, 1):
            print(f"Tree {Number}: {ThisTree.Kind}, {ThisTree.Crop} left")
        ThisTree = self.Trees[self.GetTreeNumber() - 1]
        if ThisTree.Crop == 0:
            print("That tree is bare")
            return
        NewFruit = ThisTree.MakeFruit()
        if self.Basket.CanHold(NewFruit):
            ThisTree.Crop -= 1
            self.Basket.Add(NewFruit)
            print(f"You picked one {NewFruit.Kind} weighing {NewFruit.Weight} grams")
        else:
            print("The basket cannot take it")

    def SellTo(self, ThisBuyer):
        Offer = ThisBuyer.GetOffer(self.Basket.Contents)
        self.Money += Offer
        self.Basket.Empty()
        print(f"Sold for {Offer} pence")

    def Sleep(self):
        self.Day += 1
        for ThisTree in self.Trees:
            ThisTree.Grow()

    def Save(self):
        with open("saved.txt", "w") as SaveFile:
            SaveFile.write(f"{self.Day},{self.Money}\n")
            for ThisFruit in self.Basket.Contents:
                SaveFile.write(f"{ThisFruit.Kind},{ThisFruit.Weight}\n")
        print(f"Fruit saved: {len(self.Basket.Contents)}")

    def DisplayMenu(self):
        print()
        print(f"Day {self.Day} of {LAST_DAY}")
        print("P. Pick a fruit")
        print("M. Go to market")
        print("J. Go to the juicer")
        print("N. Next day")
        print("S. Save")
        print("Q. Quit")

    def Play(self):
        Choice = ""
        while Choice != "Q" and self.Day <= LAST_DAY:
            self.DisplayMenu()
            Choice = input().upper()
            if Choice == "P":
                self.Pick()
            elif Choice == "M":
                self.SellTo(Buyer(random.randint(15, 30)))
            elif Choice == "J":
                self.SellTo(Juicer(random.randint(10, 20)))
            elif Choice == "N":
                self.Sleep()
            elif Choice == "S":
                self.Save()
        print(f"You finish with {self.Money} pence")


def Main():
    ThisGame = Game()
    ThisGame.Play()


if __name__ == "__main__":
    Main()
