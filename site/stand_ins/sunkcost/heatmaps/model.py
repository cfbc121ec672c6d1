"""The page has no ONNX Runtime, so its CNN is good for no rules."""

from sunkcost.errors import InputError

SHIPPED = "cnn.onnx"


class OtherRules(InputError):
    reason = "it needs sunkcost installed on a computer"


class CnnModel:
    @staticmethod
    def load(path, rules):
        raise OtherRules(f"the CNN cannot run here: {OtherRules.reason}", "not-trained")
