from structdb.api.base import Base


class Curves(Base):
    pass
