"""A formula becomes a narrow network whose error falls exponentially with depth.

| File | Stage |
|---|---|
| `rewriting`, `spans` | a formula in few operations, and the range of each part |
| `graph`, `stages` | its squares, products, maxima and curves, at each position and after them |
| `curve`, `discs` | a function of one value as polynomial pieces, with a proved error |
| `steps`, `reductions` | each of those as layers of hinges |
| `machine`, `placement` | what each layer holds, and then in which channels and positions |
| `compiler` | all of it in order, with the accuracy shared out |
"""
