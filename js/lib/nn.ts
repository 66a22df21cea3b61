// The layers of neural networks, under the names and arguments of `torch.nn.functional`.

export * from "./generated/nn.js";
export { Quantized } from "./quantized.js";
