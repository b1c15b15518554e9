"""Words that tell of the viewers and their evening, and not of the film: "to watch with pizza", "after a long week"."""

from similarity.asking.text import phrase

_DAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
_TIMES = rf"(?:{_DAYS}|weekend|weeknight|morning|afternoon|evening)"
_TIRING = r"(?:(?:really|very) )?(?:long|hard|bad|rough|tough|busy|stressful|tiring|exhausting|terrible|awful|crappy)"

_PATTERNS = (
    r"(?:(?<=watch )|(?<=watching )|(?<=see )|(?<=night )|(?<=night in )|(?<=halloween ))"
    r"(?:with|over)(?: some| a few| a| the)?"
    r" (?:friends|mates|buddies|boys|lads|girls|guys|beers?|wine|drinks|pizza|popcorn|snacks|dinner)",
    # "A murder at a party" is a plot.
    r"(?:for|(?:(?<=watch )|(?<=show )|(?<=play )|(?<=on ))at) an?"
    r" (?:sleepover|slumber party|party|group of friends|(?:long )?(?:flight|plane ride|train ride))",
    r"(?:for|on) (?:my|our|his|her)(?: \w+)? (?:anniversary|birthday|day off)",
    rf"(?:after|had|having|its been) an? {_TIRING} (?:day|week|month|shift)(?: at (?:work|school|the office))?",
    r"after (?:work|school|dinner|exams)(?= [.,;!?]|$)",
    rf"(?:for|on) an? (?:(?:lazy|cold|rainy|snowy|wet|slow|quiet) )*{_TIMES}(?: {_TIMES}| night)?(?: in| at home)?",
    r"while (?:im |i )?(?:cook|clean|eat|work|iron|knit|study|exercis|fold|doing)\w*(?: out| laundry| chores| dinner)?",
    r"(?:im|i am|(?<!they )(?<!who )were|we are|feeling|i feel)(?: so| really| a bit)?"
    r" (?:tired|exhausted|sleepy|lazy|sick|ill)(?! of| to death)",
    r"for (?:an? )?(?:beginners?|newbies?|newcomers?)|surprise me|(?:home |to watch )alone(?: at night| tonight)",
)
OCCASIONS = phrase("|".join(_PATTERNS))
