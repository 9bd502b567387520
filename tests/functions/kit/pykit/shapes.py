import math
from dataclasses import dataclass


@dataclass
class Circle:
    radius: float

    def area(self, times=1):
        return times * math.pi * self.radius**2


@dataclass
class Square:
    side: float

    @property
    def area(self):
        return self.side**2
