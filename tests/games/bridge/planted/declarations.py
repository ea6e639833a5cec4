"""Kernels such as a contributor might add, which the analysis has never heard of."""

from cardsim.model.kernel import Input, Inputs, Kernel, Output


class CountStoppers(Kernel):
    code = "kernels:count_stoppers"
    cost = 8
    in_python = True
    holdings = Inputs()
    count = Output()


class AddNoise(Kernel):
    """It reads only a count, but its result does not follow from that."""

    code = "kernels:add_noise"
    cost = 1
    in_python = True
    count = Input()
    result = Output()
