from recex import extensions


class EvaluationConfig(extensions.HookedConfig):
    name = "evaluation"
