from .page import write_page as write_page
from .summary import Summary as Summary
from .summary import summarize as summarize
from .tables import diversity_table as diversity_table

# isort: split
# For our other packages. They are not in the manual, so they may change.
from .answers import differences as differences
from .answers import likeness as likeness
from .answers import ranking as ranking
from .estimates import are_groups as are_groups
from .screen import describe as describe
from .screen import wrapped as wrapped
from .settings import Settings as Settings
from .summary import summaries as summaries
from .summary import summary_table as summary_table
from .tables import by_order as by_order
from .tables import overlap_table as overlap_table
from .wording import gathered as gathered
from .wording import reading_notes as reading_notes
