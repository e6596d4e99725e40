"""Random torch models made of every layer that can be imported, and their ONNX files."""

import io
import warnings
from copy import deepcopy

import torch
from torch import nn
from torch.nn import functional as F


def random_layer(rng, shape):
    """For values of `shape`, which is (channels, *grid) or (features,)."""
    channels, axes = shape[0], len(shape) - 1

    def each(low, high):
        return tuple(rng.integers(low, high + 1, axes).tolist())

    def either():
        return bool(rng.integers(2))

    def layer(kind, *arguments, **options):
        return getattr(nn, f"{kind}{max(axes, 1)}d")(*arguments, **options)

    def conv():
        groups = channels if rng.random() < 0.2 else 1
        stride, padding = (1, "same") if rng.random() < 0.2 else (each(1, 2), each(0, 3))
        out = groups * int(rng.integers(1, 4))
        return layer(
            "Conv", channels, out, each(1, 4), stride, padding, each(1, 2), groups, either()
        )

    def pool(kind, **options):
        taps = each(1, 4)
        padding = tuple(int(rng.integers(size // 2 + 1)) for size in taps)
        return layer(kind, taps, each(1, 3), padding, ceil_mode=either(), **options)

    def linear():
        return nn.Linear(shape[-1], int(rng.integers(1, 7)), either())

    choices = [nn.ReLU, nn.ReLU, nn.ReLU, nn.Dropout, lambda: layer("BatchNorm", channels)]
    if not axes:
        choices += [linear, linear, linear, lambda: nn.Unflatten(1, (1, channels))]
    else:
        choices += [conv, conv, conv, nn.Flatten, linear, lambda: nn.Flatten(-min(axes, 2))]
        choices += [
            lambda: pool("MaxPool", dilation=each(1, 2)),
            lambda: pool("AvgPool", count_include_pad=either()),
            lambda: layer(rng.choice(["AdaptiveAvgPool", "AdaptiveMaxPool"]), each(1, 3)),
            lambda: layer("AdaptiveAvgPool", 1),
            lambda: layer("ZeroPad", tuple(rng.integers(-1, 3, 2 * axes).tolist())),
        ]
    return choices[rng.integers(len(choices))]()


def random_chain(rng):
    """A float64 model in evaluation mode, and the grid of its input."""
    torch.manual_seed(int(rng.integers(2**32)))
    grid = tuple(rng.integers(3, 12, rng.integers(1, 3)).tolist())
    modules, values, length = [], torch.randn(2, 1, *grid).double(), rng.integers(1, 9)
    while len(modules) < length:
        module = with_statistics(random_layer(rng, values.shape[1:]))
        try:
            after = module(values)
        except RuntimeError:  # it does not fit
            continue
        if after.numel() and after.isfinite().all() and after[0].numel() < 600:
            modules, values = [*modules, module], after
    return nn.Sequential(*modules).eval(), grid


def with_statistics(model):
    """In float64 and evaluation mode, with batch normalisation that does something."""
    model.double().eval().requires_grad_(False)
    for module in model.modules():
        if isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d):
            module.running_var.uniform_(0.5, 2)
            for values in module.running_mean, module.weight, module.bias:
                values.normal_()
    return model


def exported(model, shape, batch=None, dynamo=False, **options):
    """The float32 ONNX file that torch writes, for a `batch` of that size or else of any."""
    x, model = torch.zeros(batch or 2, *shape), deepcopy(model).float()
    with warnings.catch_warnings(action="ignore"):
        if dynamo:
            shapes = None if batch else ({0: "n"},)
            program = torch.onnx.export(
                model, (x,), dynamic_shapes=shapes, verbose=False, **options
            )
            return program.model_proto.SerializeToString()
        file, axes = io.BytesIO(), None if batch else {"x": {0: "n"}}
        options |= {"input_names": ["x"], "dynamic_axes": axes, "dynamo": False}
        torch.onnx.export(model, (x,), file, **options)
        return file.getvalue()


class Written(nn.Module):
    """A model whose forward is `function(x, *parts)`."""

    def __init__(self, function, *parts):
        super().__init__()
        self.function, self.parts = function, nn.ModuleList(parts)

    def forward(self, x):
        return self.function(x, *self.parts)


def lenet(x, first, second, hidden, last):
    x = F.max_pool2d(F.relu(first(x)), 2)
    x = F.relu(F.max_pool2d(second(x), 2))
    return last(F.dropout(hidden(x.view(x.size(0), -1)).relu(), training=False))


def mean_of_signal(x, conv, last):
    x = x.unsqueeze(1) if x.dim() == 2 else x
    return last(torch.relu(conv((x - 0.5) / 0.25)).mean(-1)).squeeze(-1)


def peak_of_signal(x, conv, last):
    return last(conv(F.pad(x[:, None], (2, 0))).max(dim=2).values)


def channels_last(x, conv, last):
    return last(conv(x.view(-1, 1, 4, 5)).relu_().permute(0, 2, 3, 1).reshape(-1, 18))


def everyday_models():
    """By name: a model as people write them, and the shape of the input that it takes."""
    torch.manual_seed(0)
    block = [nn.Conv1d(1, 4, 4, padding="same", bias=False), nn.BatchNorm1d(4), nn.ReLU(True)]
    head = [nn.AdaptiveAvgPool1d(1), nn.Flatten(), nn.Dropout(), nn.Linear(3, 2)]
    body = [nn.AvgPool1d(2), nn.Conv1d(4, 3, 3, padding="valid"), nn.ReLU(), nn.Identity()]
    dense = [nn.Linear(7, 5), nn.ReLU(), nn.BatchNorm1d(5), nn.Linear(5, 4), nn.Linear(4, 1)]
    image = [nn.Conv2d(1, 3, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Conv2d(3, 4, 1), nn.ReLU()]
    convs = nn.Conv2d(1, 3, 3), nn.Conv2d(3, 4, 3)
    models = {
        "nested": (nn.Sequential(nn.Sequential(*block), *body, nn.Sequential(*head)), (1, 23)),
        "mlp": (nn.Sequential(*dense), (7,)),
        "linear": (nn.Linear(5, 3), (5,)),
        "head of convolutions": (nn.Sequential(*image, nn.Flatten()), (1, 6, 5)),
        "lenet": (Written(lenet, *convs, nn.Linear(16, 6), nn.Linear(6, 3)), (1, 14, 14)),
        "mean": (Written(mean_of_signal, nn.Conv1d(1, 3, 3, padding=1), nn.Linear(3, 1)), (9,)),
        "peak": (Written(peak_of_signal, nn.Conv1d(1, 3, 3), nn.Linear(3, 2)), (11,)),
        "channels last": (Written(channels_last, nn.Conv2d(1, 3, 3), nn.Linear(18, 2)), (20,)),
    }
    return {name: (with_statistics(model), shape) for name, (model, shape) in models.items()}
